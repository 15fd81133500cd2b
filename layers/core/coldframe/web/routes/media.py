"""Images and video: who makes them, and how the members of a space see them."""

from typing import Annotated

from fastapi import Depends, Path
from fastapi.responses import RedirectResponse
from pydantic import PositiveInt

from coldframe.data import Data, Input
from coldframe.media.config import PRESETS, Medium, ProviderCheck, ProviderConfig, ProviderInfo, ProviderPreset
from coldframe.media.files import File, Link
from coldframe.media.media import Standing
from coldframe.media.providers import Availability
from coldframe.media.uploads import ImageUpload
from coldframe.spaces import Space
from coldframe.web.bodies import new_router
from coldframe.web.callers import Administrator, Caller, Id, TheApp

router = new_router("/api", "media")


class MediaAvailability(Data):
    image: Availability
    video: Availability


class MediaProviders(Data):
    image: ProviderInfo | None
    video: ProviderInfo | None
    presets: list[ProviderPreset]


class NewImageUpload(Input):
    size: PositiveInt
    """The image's exact length in bytes."""


class UploadedImage(Data):
    url: str
    """For an `image` entity. It stays valid for as long as the space exists."""


def _space(app: TheApp, user: Caller, space_id: Id) -> Space:
    return app.spaces.directory.get(user, space_id)


def _editable_space(app: TheApp, user: Caller, space_id: Id) -> Space:
    return app.spaces.directory.get(user, space_id, "editor")


MembersSpace = Annotated[Space, Depends(_space)]
EditorsSpace = Annotated[Space, Depends(_editable_space)]


@router.get("/media")
def get_media_availability(app: TheApp, _: Caller) -> MediaAvailability:
    providers = app.media.providers
    return MediaAvailability(image=providers.availability("image"), video=providers.availability("video"))


@router.get("/media/providers", dependencies=[Administrator])
def list_media_providers(app: TheApp) -> MediaProviders:
    providers = app.media.providers
    return MediaProviders(image=providers.info("image"), video=providers.info("video"), presets=PRESETS)


@router.put("/media/providers/{medium}", dependencies=[Administrator])
def set_media_provider(app: TheApp, medium: Medium, config: ProviderConfig) -> ProviderInfo:
    return app.media.providers.set(medium, config)


@router.post("/media/providers/{medium}/check", dependencies=[Administrator])
def check_media_provider(app: TheApp, medium: Medium, config: ProviderConfig | None = None) -> ProviderCheck:
    """Send one request that costs nothing. With no body, it tests the provider that is set."""
    return app.media.providers.check(medium, config)


@router.delete("/media/providers/{medium}", status_code=204, dependencies=[Administrator])
def remove_media_provider(app: TheApp, medium: Medium) -> None:
    app.media.providers.remove(medium)


@router.get("/spaces/{id}/media/{name}", status_code=302, response_class=RedirectResponse)
def get_media(app: TheApp, space: MembersSpace, name: str) -> str:
    """Redirects to a signed URL, which takes range requests."""
    return app.media.files.link(File(space.id, name)).url


@router.get("/spaces/{id}/media/{name}/link")
def get_media_link(app: TheApp, space: MembersSpace, name: str) -> Link:
    """The signed URL itself, for an `img` or `video` tag, which cannot send a token."""
    return app.media.files.link(File(space.id, name))


@router.post("/spaces/{id}/image-uploads", status_code=201)
def start_image_upload(app: TheApp, space: EditorsSpace, new: NewImageUpload) -> ImageUpload:
    """A signed URL that takes the image, which may be too large for a request."""
    upload = app.media.uploads.start(space.id, new.size)
    app.media.strays.watch_upload(space, upload.id)
    return upload


@router.post("/spaces/{id}/image-uploads/{name}/complete")
def complete_image_upload(app: TheApp, space: EditorsSpace, name: str) -> UploadedImage:
    """Check what was sent, and keep it. `name` is the upload's id."""
    return UploadedImage(url=app.media.uploads.complete(space.id, name).url)


@router.get("/spaces/{id}/media-jobs/{jobId}")
def get_media_job(app: TheApp, space: MembersSpace, job_id: Annotated[str, Path(alias="jobId")]) -> Standing:
    """How the job that a placeholder names stands, whoever started it."""
    return app.media.standing(space, job_id)
