"""Manuals and invoices, on disk."""

from pathlib import Path

MANUALS = Path("/srv/shop/manuals")
INVOICES = Path("/srv/shop/invoices")


def find_manual(name: str) -> Path | None:
    path = (MANUALS / name).resolve()
    if path.is_relative_to(MANUALS) and path.is_file():
        return path
    return None


def read_invoice(customer_id: int, name: str) -> bytes:
    path = INVOICES / str(customer_id) / name
    return path.read_bytes()
