"""What the labelling screen asks of the server, with no Streamlit rerun in between."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from labeller.errors import LabellerError
from labeller.images.display import as_png
from labeller.jobs.supervisor import supervisor
from labeller.paths import PACKAGE
from labeller.project.project import Project
from labeller.store.database import DatabaseError
from labeller.store.labels import Action
from labeller.ui.handles import NoSuchProject, project_with_id

ASSETS = PACKAGE / "ui" / "assets"
AHEAD, BEHIND = 60, 30  # questions and past answers that the browser holds
LARGEST_BODY = 1_000_000

# 422 tells the browser that sending the same again is of no use.
STATUSES = {NoSuchProject: 404, DatabaseError: 503}


class Sync(BaseModel):
    actions: list[Annotated[Action, Field(discriminator="kind")]]


class NewClass(BaseModel):
    name: str


def sync(project: Project, body: bytes) -> Response:
    """Saves the browser's actions, if any, and returns all that its screen shows."""
    if actions := Sync.model_validate_json(body).actions:
        project.apply(*actions)
    state = {**vars(project.desk(AHEAD, BEHIND)), "worker": supervisor.tend(project.folder)}
    return Response(to_json(state), media_type="application/json")


def add_class(project: Project, body: bytes) -> Response:
    [added] = project.classes.add(NewClass.model_validate_json(body).name)
    return JSONResponse({"id": added})


def image(project: Project, body: bytes, sample: int) -> Response:
    if sample >= len(project.pool.pixels):
        return JSONResponse({"error": f"This project has no sample {sample}."}, 404)
    headers = {"Cache-Control": "private, max-age=86400, immutable"}
    return Response(as_png(project.pool.pixels[sample]), headers=headers, media_type="image/png")


def image_url(project: Project, sample: int) -> str:
    return f"{api_url(project)}/samples/{sample}/image"


def api_url(project: Project) -> str:
    return f"/api/projects/{project.id}"


def _endpoint(handler: Callable[..., Response]) -> Callable[[Request], Awaitable[Response]]:
    def handle(body: bytes, project: str, **arguments: Any) -> Response:
        try:
            return handler(project_with_id(project), body, **arguments)
        except LabellerError as error:
            return JSONResponse({"error": str(error)}, STATUSES.get(type(error), 422))
        except ValidationError as error:
            return JSONResponse({"error": f"Bad request: {error.errors()[0]['msg']}."}, 422)

    async def endpoint(request: Request) -> Response:
        try:
            body = await request.body()
        except ClientDisconnect:
            return Response(status_code=400)
        return await run_in_threadpool(handle, body, **request.path_params)

    return endpoint


class _Assets(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers["Cache-Control"] = "no-cache"  # or an upgrade would meet old scripts
        return response


_POST: dict[str, Any] = {"methods": ["POST"], "max_body_size": LARGEST_BODY}
ROUTES = [
    Route("/api/projects/{project}/sync", _endpoint(sync), **_POST),
    Route("/api/projects/{project}/classes", _endpoint(add_class), **_POST),
    Route("/api/projects/{project}/samples/{sample:int}/image", _endpoint(image)),
    Mount("/assets", _Assets(directory=ASSETS)),
]
