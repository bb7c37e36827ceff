"""Following an essay from one draft to the next."""
