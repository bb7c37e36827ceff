"""An essay's sources, checked exactly and with no model: its list, citations, quotations and wording."""
