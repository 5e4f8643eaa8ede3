"""The projects that the web process has open, shared by its pages and its routes."""

from labeller.errors import LabellerError
from labeller.project.project import Project

_open: dict[str, Project] = {}


class NoSuchProject(LabellerError):
    pass


def project_with_id(project_id: str) -> Project:
    """By id and not by name, so that old answers never reach a new project of the same name."""
    if project_id not in _open or not _open[project_id].is_present:
        _open.pop(project_id, None)
        found, problems = Project.all()
        _open.update({project.id: project for project in found if project.id == project_id})
        if project_id not in _open:
            raise NoSuchProject(
                " ".join(["This project was deleted or moved.", *map(str, problems)])
            )
    return _open[project_id]
