"""Error against labels for this project, beside random order."""

from operator import attrgetter

import pandas as pd
import streamlit as st

from labeller.charts.curves import error_chart
from labeller.experiments.experiment import Experiment
from labeller.experiments.plan import Plan
from labeller.jobs.supervisor import supervisor
from labeller.names import counted
from labeller.store.rounds import RoundRow
from labeller.ui.experiment_view import is_running, show_progress
from labeller.ui.session import current_project
from labeller.ui.text import heading, problem, remark, showing_problems

project = current_project()
heading("Curves", project.name)


def random_plan(rounds: list[RoundRow]) -> Plan:
    """As many rounds as the project had, since a learner that carries on gains from each."""
    settings, counts = project.settings, [each.labels for each in rounds]
    start, labels = min(counts), counts[-1]
    step = round((labels - start) / (len(rounds) - 1)) if labels > start else settings.round_size
    return Plan(
        project.source.name,
        settings.learner,
        ("random",),
        start=start,
        step=max(step, 1),
        budget=min(max(labels * 5 // 4, labels + step), project.status().images),
        device=settings.device,
        data_dir=str(project.data_dir) if project.data_dir else None,
        self_training=settings.self_training,
    )


def simulation_like(wanted: Plan, labels: int) -> Experiment | None:
    """The newest simulation of random order that this project can fairly be set beside."""
    job = attrgetter("source", "data_dir", "learner", "self_training")
    for experiment in Experiment.all():
        plan = experiment.plan
        alike = job(plan) == job(wanted) and 2 / 3 <= plan.step / wanted.step <= 3 / 2
        if alike and "random" in plan.strategies and plan.start <= labels <= plan.budget:
            return experiment
    return None


def offer_random_order(plan: Plan) -> None:
    help_text = "Trains the same learner on random images, with the data set's own labels."
    if st.button("Compare with random order", icon=":material/shuffle:", help=help_text):
        supervisor.simulate(Experiment.prepare(plan, plan.read_data()).folder)
        st.rerun()


@st.fragment(run_every=2)
@showing_problems()
def show_curves() -> None:
    if error := supervisor.tend(project.folder).error:
        problem(f"Training failed. {error}")
    rounds = project.rounds()
    if not rounds:
        size = counted(project.settings.round_size, "image")
        remark(f"No round yet. Label {size}, of at least two classes, and the curve begins.")
        st.page_link("pages/label.py", label="Go and label", icon=":material/touch_app:")
        return

    last = rounds[-1]
    table = pd.DataFrame(
        {"round": r.number, "labels": r.labels, "error": r.error, "seconds": r.seconds}
        | {name: r.settings[name] for name in ("strategy", "learner")}
        | {"device": r.device}
        for r in rounds
    )
    if last.error is None:
        remark("The test images have none of this project's classes, so its error is not known.")
    else:
        st.write(
            f"After **{counted(last.labels, 'label')}**, the model is right about "
            f"**{1 - last.error:.1%}** of the test images, which it never learns from."
        )
        own = table.dropna().drop_duplicates("labels", keep="last").assign(strategy="this project")
        plan = random_plan(rounds) if project.has_source_classes else None
        simulated = simulation_like(plan, last.labels) if plan else None
        curves = [own] + ([simulated.curves.query("strategy == 'random'")] if simulated else [])
        st.altair_chart(error_chart(pd.concat(curves)), alt="Test error against labels")
        if simulated and (is_running(simulated) or simulated.fraction_done < 1):
            show_progress(simulated)
        elif simulated:
            st.caption("Random order is simulated with the data set's own labels.")
        elif plan:
            offer_random_order(plan)

    with st.expander("Every round"):
        formats = {
            "error": st.column_config.NumberColumn(format="percent"),
            "seconds": st.column_config.NumberColumn(format="%.1f"),
        }
        st.dataframe(table[::-1], hide_index=True, column_config=formats)
        st.download_button("Download CSV", table.to_csv(index=False), "rounds.csv", "text/csv")


show_curves()
