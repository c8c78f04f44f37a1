from catalog.imports.models.import_log import ImportLogEntry
from catalog.imports.models.jobs import ImportJob, PreviewRow, StoredChunk
from catalog.imports.models.suppliers import Link, MakerAlias, Offer, Supplier
