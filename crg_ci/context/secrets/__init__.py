"""Keeps likely credentials out of the lines that are printed.

Only a literal's value is masked, and only one that can't be code. Equal values get equal numbers, so a
reader still sees that a credential changed, or is used twice.
"""

from crg_ci.context.secrets.masks import Masks, Source, mask_line

__all__ = ["Masks", "Source", "mask_line"]
