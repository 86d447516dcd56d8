//! One view of any sandboxed agent's run: its outcome, process supervision and export.
