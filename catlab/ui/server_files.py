"""Files in the memory of Streamlit's server, for which it has no public interface.

This is the only module that uses its internals, and the reason why its version is bounded.
"""

import itertools
import logging
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from streamlit import runtime
from streamlit.runtime import memory_media_file_storage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

CONTEXT_LOG = "streamlit.runtime.scriptrunner_utils.script_run_context"
HOLD_SECONDS = 60  # for the browser to start fetching a file
_places = itertools.cycle(range(10_000))

# Streamlit names a large file by its length and three samples, and keeps the first of that name.
# A table with one cell corrected would then be served as it was before.
memory_media_file_storage._PARTIAL_HASH_THRESHOLD = sys.maxsize  # type: ignore[misc]


def serve(data: bytes, mime: str, name: str) -> str:
    """Serve a file for as long as the server runs, and give its address."""
    add = runtime.get_instance().media_file_mgr.add
    # A file that a session's thread adds ends with its run. Streamlit warns of any other thread.
    logging.getLogger(CONTEXT_LOG).addFilter(lambda record: name not in str(record.threadName))
    with ThreadPoolExecutor(1, name) as outside:
        return outside.submit(add, data, mime, name).result()


def hold_download(data: bytes, mime: str, file_name: str) -> bytes:
    """Keep a reference to the file for a while.

    Streamlit keeps none to a file built on a click, so any two runs of anybody's page remove it.
    """
    if runtime.exists():
        files, place = runtime.get_instance().media_file_mgr, f"download.{next(_places)}"
        files.add(data, mime, place, file_name, is_for_static_download=True)
        release = threading.Timer(HOLD_SECONDS, files.add, (b"", mime, place))
        release.daemon = True
        release.start()
    return data


def release_upload(file_id: str) -> None:
    """Streamlit would keep the upload in memory for as long as the session lasts."""
    run = get_script_run_ctx()
    if run and isinstance(run.uploaded_file_mgr, MemoryUploadedFileManager):
        run.uploaded_file_mgr.remove_file(run.session_id, file_id)
