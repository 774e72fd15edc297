"""Creates exceptions with the same attributes as those of the extension module."""

from typing import TypeVar

ExceptionType = TypeVar("ExceptionType", bound=Exception)


def make_error(
    exception_type: type[ExceptionType],
    code: str,
    argument: str | None,
    message: str,
    *,
    cell: tuple[int, ...] | None = None,
    file: str | None = None,
) -> ExceptionType:
    """`code` is the name of a `brushfire::ErrorCode` enumerator."""
    error = exception_type(message)
    vars(error).update(code=code, argument=argument, cell=cell, file=file, line=None)
    return error
