"""Simulations: start one, watch it, and compare past ones."""

import streamlit as st

from labeller.experiments.experiment import Experiment
from labeller.experiments.plan import MOST_LABELS, MOST_SEEDS, Plan
from labeller.images.sources import SOURCES
from labeller.jobs.supervisor import supervisor
from labeller.learning.settings import LARGEST_ROUND, Settings
from labeller.learning.strategies import STRATEGIES
from labeller.paths import absolute
from labeller.ui.downloading import download_with_progress
from labeller.ui.experiment_view import describe, is_running, show_one, show_several
from labeller.ui.fields import STRATEGY_HELP, data_dir_field, model_fields, source_field
from labeller.ui.text import heading, remark, showing_problems


def new_experiment() -> None:
    source = SOURCES[source_field()]
    strategies = st.pills(
        "Strategies",
        list(STRATEGIES),
        selection_mode="multi",
        default=Plan.strategies,
        help=STRATEGY_HELP,
    )
    first, second = st.columns(2)
    start = first.number_input("Labels at the start", 1, MOST_LABELS, Plan.start, 10)
    step = second.number_input("Labels a round", 1, LARGEST_ROUND, Plan.step, 10)
    budget = first.number_input("Labels in all", 1, MOST_LABELS, Plan.budget, 100)
    seeds = second.number_input("Seeds", 1, MOST_SEEDS, Plan.seeds, help="Runs of each strategy.")
    with st.expander("More options"):
        typed_dir = data_dir_field()
        model = model_fields(Settings())
        all_labels = st.checkbox("Also train on every label, and draw that error as a line")
    if not st.button("Start", type="primary", icon=":material/play_arrow:"):
        return
    plan = Plan(
        source.name,
        model.learner,
        tuple(strategies),
        start,
        step,
        budget,
        seeds,
        model.temperature,
        model.device,
        str(absolute(typed_dir)) if typed_dir else None,
        all_labels,
        model.self_training,
    )
    if source.needs_download(plan.data_folder):
        download_with_progress(source)
    with st.spinner("Reading the images"):
        experiment = Experiment.prepare(plan, plan.read_data())
    supervisor.simulate(experiment.folder)
    st.session_state.shown = [str(experiment.folder)]


def show_results(experiments: list[Experiment]) -> None:
    running = any(map(is_running, experiments))

    @st.fragment(run_every=1 if running else None)
    @showing_problems()
    def results() -> None:
        if running and not any(map(is_running, experiments)):
            st.rerun()
        if len(experiments) == 1:
            show_one(experiments[0])
        else:
            show_several(experiments)

    results()
    if len(experiments) == 1 and not running:
        remark(f"Its files are in {experiments[0].folder}")
        with st.popover("Remove", icon=":material/delete:", type="tertiary"):
            st.write("Its results are deleted, unless they are in a folder that you chose.")
            if st.button("Remove this experiment"):
                experiments[0].delete()
                del st.session_state.shown
                st.rerun()


heading("Experiments")
remark("See how many labels a strategy saves. The data set's own labels play the person.")
left, right = st.columns([2, 3], gap="large")
with left, st.container(border=True), showing_problems():
    new_experiment()
with right:
    past = {str(experiment.folder): experiment for experiment in Experiment.all()}
    if past:
        kept = st.session_state.get("shown", list(past)[:1])
        st.session_state.shown = [folder for folder in kept if folder in past]
        shown = st.multiselect(
            "Show one experiment, or several to compare",
            list(past),
            format_func=lambda folder: describe(past[folder]),
            key="shown",
        )
        if shown:
            show_results([past[folder] for folder in shown])
    else:
        remark("No experiments yet. Press Start, and the curves grow here.")
