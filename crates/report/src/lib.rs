//! groundup's findings as text and JSON.
