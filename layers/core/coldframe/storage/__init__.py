"""Three small ports. Adapters are imported by name, so that a laptop never pays for importing boto3."""

from coldframe.storage.ports import Blob, Blobs, Log, Record, Records, Row, Storage
from coldframe.storage.table import Single, Table

__all__ = ["Blob", "Blobs", "Log", "Record", "Records", "Row", "Single", "Storage", "Table"]
