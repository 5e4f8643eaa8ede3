"""Form fields that projects and experiments share."""

from dataclasses import replace

import streamlit as st

from labeller.images.sources import SOURCES
from labeller.learning.learners import LEARNERS
from labeller.learning.settings import COLDEST, DEVICES, HOTTEST, LARGEST_ROUND, Settings
from labeller.learning.strategies import REASONS, STRATEGIES

STRATEGY_HELP = "Which image you are asked about next.\n\n" + "\n".join(
    f"- **{name}**: one {reason}" for name, reason in REASONS.items()
)


def source_field() -> str:
    source: str = st.segmented_control(
        "Images",
        list(SOURCES),
        default=next(iter(SOURCES)),
        required=True,
        format_func=lambda name: SOURCES[name].title,
    )
    return source


def data_dir_field() -> str | None:
    folder = st.text_input(
        "Data folder",
        placeholder="None: download the images once",
        help="A folder on this computer with the data set's original files.",
    )
    return folder.strip().strip("\"'") or None  # file managers copy a path with quotes


def model_fields(now: Settings) -> Settings:
    """The settings, with the learner's as the user leaves them."""
    first, second, third = st.columns(3)
    learners, devices = list(LEARNERS), list(dict.fromkeys([*DEVICES, now.device]))
    learner = first.selectbox(
        "Learner",
        learners,
        learners.index(now.learner),
        help="\n".join(f"- **{name}**: {learner.__doc__}" for name, learner in LEARNERS.items()),
    )
    temperature = second.number_input(
        "Temperature",
        COLDEST,
        HOTTEST,
        float(now.temperature),
        step=0.5,
        help="The confidence strategy takes the lowest maximum of softmax(logits / temperature).",
    )
    device = third.selectbox(
        "Device", devices, devices.index(now.device), help="**auto** uses a GPU if there is one."
    )
    self_training = st.checkbox(
        "Learn from unlabelled images too",
        now.self_training,
        help="The **cnn** learner then also trains on its own surest guesses.",
    )
    return Settings(learner, now.strategy, temperature, now.round_size, device, self_training)


def settings_fields(now: Settings) -> Settings:
    strategy = st.pills(
        "Strategy", list(STRATEGIES), default=now.strategy, required=True, help=STRATEGY_HELP
    )
    round_size = st.number_input(
        "Labels a round",
        1,
        LARGEST_ROUND,
        now.round_size,
        step=10,
        width=180,
        help="The model retrains after this many new labels.",
    )
    return replace(model_fields(now), strategy=strategy, round_size=round_size)
