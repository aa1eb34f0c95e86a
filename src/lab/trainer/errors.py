"""Why a run cannot begin or go on."""


class TrainerError(Exception):
    """A fault that the user can mend. It is shown without a traceback."""
