"""Error against labels for this project, beside random order."""

import math

import pandas as pd
import streamlit as st

from labeller.charts.curves import error_chart
from labeller.experiments.experiment import Experiment
from labeller.experiments.plan import Plan
from labeller.jobs.supervisor import supervisor
from labeller.names import counted
from labeller.ui.experiment_view import is_running, show_progress
from labeller.ui.session import current_project
from labeller.ui.text import heading, problem, remark

POINTS = 8  # on the random curve

project = current_project()
heading("Curves", project.name)


def random_order(labels: int) -> Experiment | None:
    """The newest simulation of random order that this project can fairly be set beside."""
    data_dir = str(project.data_dir) if project.data_dir else None
    settings = project.settings
    wanted = (project.source.name, data_dir, settings.learner, settings.self_training)
    for experiment in Experiment.all():
        plan = experiment.plan
        alike = (plan.source, plan.data_dir, plan.learner, plan.self_training) == wanted
        if (
            alike
            and "random" in plan.strategies
            and plan.start <= labels <= plan.budget <= 4 * labels
        ):
            return experiment
    return None


def offer_random_order(first: int, labels: int) -> None:
    help_text = "Trains the same learner on random images, with the data set's own labels."
    if st.button("Compare with random order", icon=":material/shuffle:", help=help_text):
        settings, budget = project.settings, min(labels * 3 // 2, project.status().images)
        plan = Plan(
            project.source.name,
            settings.learner,
            ("random",),
            start=min(first, labels),
            step=math.ceil(budget / POINTS),
            budget=budget,
            device=settings.device,
            self_training=settings.self_training,
            data_dir=str(project.data_dir) if project.data_dir else None,
        )
        supervisor.simulate(Experiment.prepare(plan, plan.read_data()).folder)
        st.rerun()


@st.fragment(run_every=2)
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
        comparable = project.has_source_classes
        simulated = random_order(last.labels) if comparable else None
        curves = [own] + ([simulated.curves.query("strategy == 'random'")] if simulated else [])
        st.altair_chart(error_chart(pd.concat(curves)), alt="Test error against labels")
        if simulated and (is_running(simulated) or simulated.fraction_done < 1):
            show_progress(simulated)
        elif simulated:
            st.caption("Random order is simulated with the data set's own labels.")
        elif comparable:
            offer_random_order(rounds[0].labels, last.labels)

    with st.expander("Every round"):
        formats = {
            "error": st.column_config.NumberColumn(format="percent"),
            "seconds": st.column_config.NumberColumn(format="%.1f"),
        }
        st.dataframe(table[::-1], hide_index=True, column_config=formats)
        st.download_button("Download CSV", table.to_csv(index=False), "rounds.csv", "text/csv")


show_curves()
