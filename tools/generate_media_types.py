"""Write facts/media_types.pl: the media type of each file extension. Needs Debian's media-types package."""

import mimetypes
import platform

from tools.entity_facts import write

if __name__ == "__main__":
    # Python's table comes first and so gives each type its usual extension; Debian's is fuller and newer.
    python = mimetypes.MimeTypes().types_map[True]
    debian = mimetypes.MimeTypes(("/etc/mime.types",)).types_map[True]
    rows = [(extension[1:], kind) for extension, kind in (python | debian).items() if extension == extension.lower()]
    write(
        "media_types",
        [f"Python {platform.python_version()}, mimetypes (PSF-2.0)", "Debian's media-types (public domain)"],
        {"extension_type(Extension, MediaType)": rows},
    )
