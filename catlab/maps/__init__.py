"""Maps of an embedding, and the questions one can ask of them."""
