"""Takes an upload as it streams in: to disk, hashed, and refused as soon as its size or type is wrong."""

import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any, BinaryIO, NoReturn, cast

from django.conf import settings
from django.core.exceptions import TooManyFilesSent
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler, SkipFile, StopUpload
from django.http import FileResponse, HttpRequest

from core.errors import Invalid, Problem, TooLarge, Unsupported, describe_limit
from core.services import disk, files
from materials.models import Material
from materials.parsing import decoding, registry, sniffing

SIZE_SETTING = "SAYSO_MAX_UPLOAD_BYTES"
# Only operators send many files at once.
MANY_FILES_UNDER, MOST_FILES_ELSEWHERE = "/admin/", 2


@dataclass(frozen=True)
class Upload:
    content: IO[bytes]
    name: str
    size: int
    sha256: str
    media_type: str
    charset: str = ""


class _HashedFile(UploadedFile[bytes]):
    sha256 = ""


def _unsupported(media_type: str = "this type of file") -> Unsupported:
    if advice := sniffing.advice_on(media_type):
        return Unsupported(f"No parser takes {media_type}. {advice}", advice=advice)
    return Unsupported(f"No parser takes {media_type}. GET /api/v1/parsers lists the types that can be read.")


class CheckingUploadHandler(FileUploadHandler):
    """Django's handler for every upload. It leaves a refusal on the request, for `take_upload` to raise."""

    spool: IO[bytes] | None = None
    files_begun = 0

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        super().new_file(*args, **kwargs)
        self.hash, self.spool = hashlib.sha256(), None
        self.files_begun += 1
        if self.files_begun > MOST_FILES_ELSEWHERE and not self._takes_many:
            raise TooManyFilesSent
        with self._minding_the_disk():
            if self._declared_size <= settings.SAYSO_MAX_UPLOAD_BYTES:
                disk.check_room(spooled=self._declared_size, stored=self._declared_size)
            # It has no name, so not even a killed process leaves it behind.
            self.spool = tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        if start + len(raw_data) > settings.SAYSO_MAX_UPLOAD_BYTES:
            self._refuse(
                TooLarge(
                    f"The file is too large. {describe_limit(SIZE_SETTING, 'bytes')}", limit=SIZE_SETTING
                )
            )
        if start == 0 and sniffing.refuses_early(raw_data):
            self._refuse(_unsupported())
        self.hash.update(raw_data)
        assert self.spool is not None
        with self._minding_the_disk():
            disk.check_room(spooled=len(raw_data))  # others are writing too
            self.spool.write(raw_data)
            self.spool.flush()

    def file_complete(self, file_size: int) -> _HashedFile:
        uploaded = _HashedFile(self.spool, self.file_name, size=file_size)
        uploaded.sha256 = self.hash.hexdigest()
        return uploaded

    def upload_interrupted(self) -> None:
        if self.spool:
            with suppress(OSError):  # on a full disk its last write fails again, and it closes all the same
                self.spool.close()

    @property
    def _takes_many(self) -> bool:
        assert self.request is not None
        return bool(self.request.path_info.startswith(MANY_FILES_UNDER))

    @property
    def _declared_size(self) -> int:
        assert self.request is not None
        return int(self.request.META.get("CONTENT_LENGTH") or 0)

    @contextmanager
    def _minding_the_disk(self) -> Iterator[None]:
        try:
            yield
        except disk.DiskFull as problem:
            self._refuse(problem)
        except OSError as error:
            if not disk.is_full(error):
                raise
            self._refuse(disk.DiskFull())

    def _refuse(self, problem: Problem) -> NoReturn:
        assert self.request is not None
        self.upload_interrupted()
        if self._takes_many:
            vars(self.request).setdefault("skipped_uploads", []).append((self.file_name, problem))
            raise SkipFile
        vars(self.request)["upload_refusal"] = problem
        raise StopUpload(connection_reset=True)  # the web server has read the rest already


def take_upload(request: HttpRequest, field: str = "file") -> Upload:
    """The one file of a multipart request, typed by its content."""
    received = request.FILES.getlist(field)
    if refusal := vars(request).get("upload_refusal"):
        raise refusal
    if len(received) != 1 or len(request.FILES) != 1:
        raise Invalid(field, f"Send exactly one file, with a file name, as the multipart field `{field}`.")
    return _typed(received[0], field, request.POST.get("charset", ""))


def take_uploads(request: HttpRequest, field: str = "file") -> list[tuple[str, Upload | Problem]]:
    """Each file of a multipart request by its name, or why that one is refused."""
    taken: list[tuple[str, Upload | Problem]] = []
    for uploaded in request.FILES.getlist(field):
        try:
            taken.append((uploaded.name or "", _typed(uploaded, field, request.POST.get("charset", ""))))
        except Problem as refusal:
            taken.append((uploaded.name or "", refusal))
    return [*taken, *vars(request).get("skipped_uploads", ())]


def take_body(request: HttpRequest, name: str, charset: str) -> Upload:
    """A request's whole body, as the file called `name`."""
    if request.content_type == "multipart/form-data":
        raise Unsupported("Send the file's bytes as the body, and no form.")
    handler, size = CheckingUploadHandler(request), 0
    try:
        handler.new_file("body", "body", "", None)
        while chunk := request.read(handler.chunk_size):
            handler.receive_data_chunk(chunk, size)
            size += len(chunk)
    except StopUpload:
        raise vars(request)["upload_refusal"] from None
    return _typed(handler.file_complete(size), "body", charset, name)


def _typed(uploaded: UploadedFile[bytes], field: str, charset: str, name: str = "") -> Upload:
    assert isinstance(uploaded, _HashedFile)
    content, name = cast("BinaryIO", uploaded.file), name or uploaded.name or ""
    if not uploaded.size:
        raise Invalid(field, "The file is empty.", code="empty_file")
    uploaded.seek(0)
    media_type = sniffing.media_type_of(content, name)
    if registry.parser_for(media_type) is None:
        raise _unsupported(media_type)
    return Upload(content, name, uploaded.size, uploaded.sha256, media_type, _charset(charset.strip()))


def _charset(label: str) -> str:
    codec = decoding.codec_named(label)
    if label and not codec:
        raise Invalid(
            "charset", "No such charset is known. Name one such as utf-8, windows-1252 or shift_jis."
        )
    return codec or ""


def as_attachment(material: Material) -> FileResponse:
    """The original, in a form that no browser will run or show on this origin."""
    response = FileResponse(
        files.open_file(material.original),
        as_attachment=True,
        filename=material.name,
        content_type="application/octet-stream",
    )
    response.block_size = 2**16
    response["Content-Security-Policy"] = "sandbox; default-src 'none'"
    return response
