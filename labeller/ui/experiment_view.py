"""Experiments on screen: progress, curves, findings and downloads."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from labeller.charts.curves import as_picture, error_chart
from labeller.experiments.experiment import Experiment
from labeller.jobs.supervisor import supervisor
from labeller.names import counted
from labeller.ui.text import problem


def is_running(experiment: Experiment) -> bool:
    job = supervisor.simulations.get(experiment.folder)
    return bool(job and job.running) or experiment.is_running


def describe(experiment: Experiment) -> str:
    plan = experiment.plan
    began = f"{experiment.started.astimezone():%d %b %H:%M:%S}".lstrip("0")
    return f"{plan.title}: {', '.join(plan.strategies)} to {plan.budget:,} labels ({began})"


def show_progress(experiment: Experiment) -> None:
    """For an unfinished experiment: how far it is, and a button to stop or resume it."""
    job, done = supervisor.simulations.get(experiment.folder), experiment.fraction_done
    running = is_running(experiment)
    if job and job.failure and not running:
        problem(job.failure)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        doing = f": {job.report.activity or 'starting'}" if job and job.running else " elsewhere"
        st.progress(done, f"Running{doing}" if running else f"Stopped at {done:.0%}")
        if running and st.button("Stop", key=f"stop-{experiment.folder}", icon=":material/stop:"):
            if job and job.running and not job.report.activity:
                supervisor.simulations.pop(experiment.folder).stop()  # it is not yet listening
            experiment.stop()
            st.rerun()
        key = f"resume-{experiment.folder}"
        if not running and st.button("Resume", key=key, icon=":material/play_arrow:"):
            supervisor.simulate(experiment.folder)
            st.rerun()


def show_one(experiment: Experiment) -> None:
    plan, curves = experiment.plan, experiment.curves
    st.caption(
        f"{plan.start:,} labels at the start and {plan.step:,} a round, up to {plan.budget:,}. "
        f"{counted(plan.seeds, 'seed')}; the band runs from the best to the worst. "
        f"Temperature {plan.temperature:g}."
    )
    if is_running(experiment) or experiment.fraction_done < 1:
        show_progress(experiment)
    if curves.empty:
        return
    if findings := experiment.savings():
        so_far = "So far:\n" if experiment.fraction_done < 1 else ""
        st.markdown(so_far + "\n".join(f"- {finding.sentence}" for finding in findings))
    st.altair_chart(error_chart(curves, experiment.lines()), alt="Test error against labels")
    _downloads(curves, experiment.picture)


def show_several(experiments: list[Experiment]) -> None:
    tables = [each.curves.assign(experiment=number) for number, each in enumerate(experiments, 1)]
    curves = pd.concat(tables)
    st.markdown("\n".join(f"{n}. {describe(each)}" for n, each in enumerate(experiments, 1)))
    if curves.empty:
        return
    names = curves["experiment"].astype(str) + ": " + curves["strategy"]
    chart = error_chart(curves.assign(strategy=names))
    st.altair_chart(chart, alt="Test error against labels")
    key = "; ".join(f"{n}: {each.plan.title}" for n, each in enumerate(experiments, 1))
    _downloads(curves, lambda: as_picture(chart, "Experiments compared", key))


def _downloads(curves: pd.DataFrame, picture: Callable[[], bytes]) -> None:
    with st.container(horizontal=True):
        csv, icon = curves.to_csv(index=False), ":material/download:"
        st.download_button("CSV", csv, "curves.csv", "text/csv", on_click="ignore", icon=icon)
        st.download_button(
            "Picture", picture, "curves.png", "image/png", on_click="ignore", icon=icon
        )
