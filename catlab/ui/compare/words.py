"""The glossary's terms that the Compare page's results use."""

from catlab.ui import terms

TERMS = (
    *("AUC", "R²", "±", "fold", "level", "unseen category", "cross-fitting", "leakage"),
    *("smoothing M", "prior", "n-gram", "embedding", "VAE", "Parquet"),
)


def explained(markdown: str) -> str:
    return terms.explained(markdown, *TERMS)
