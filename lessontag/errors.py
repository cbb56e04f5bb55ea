"""Domain errors, worded for the person who can fix them. Each edge renders them once."""


class LessontagError(Exception):
    """Something that the user can put right."""


class InvalidError(LessontagError):
    """A value or a table is wrong."""


class UnreadableError(LessontagError):
    """A file gives no text: it is empty, damaged, encrypted or of an unsupported kind."""


class TooSlowError(UnreadableError):
    """A reader ran past its time cap."""


class NoTextError(UnreadableError):
    """A sound file with no text, such as a video. It is catalogued under its title and description."""


class NeedsOcrError(UnreadableError):
    """A file's text is all in pictures."""


class TooLargeError(LessontagError):
    """A stated limit was passed."""


class NotFoundError(LessontagError):
    """The thing does not exist, or the caller may not see it."""


class ForbiddenError(LessontagError):
    """The caller may see the thing but not do this to it."""


class UnavailableError(LessontagError):
    """The database, the file store or a port cannot be used just now."""
