"""Every term that the app explains, each in two plain sentences.

The pages show them through `ui/terms.py`. After a change, write the docs' page again:

    python -m catlab.glossary
"""

from pathlib import Path

TABLES = {
    "category": "A value that names a group, such as a town or a species, and measures nothing. "
    "A model needs numbers, so categories must be encoded first.",
    "level": "One of the different values in a column of categories. "
    "A column that holds only red, green and blue has three levels, however many rows it has.",
    "role": "How a column is treated: as categories, numbers, dates, text, tags or an id, or not "
    "at all. It is guessed from the cells, and you can change it on the Data page.",
    "pooled": "Levels too rare to learn from are pooled: they share one level, for all the rest. "
    "Their cells stay as written, but the model cannot tell them apart.",
    "distribution": "Which values a column takes, and how often it takes each. "
    "In its picture, a taller bar means more rows.",
    "association": "How closely two columns go together, from 0 (unrelated) to 1 (one gives the "
    "other away). Below 0.3 is weak and above 0.7 is strong, and neither shows a cause.",
    "synthetic": "Made up by a program, so that no row describes anything real. "
    "The patterns in it were put there on purpose, which lets you check what a method finds.",
    "Parquet": "A file format for tables that is smaller and quicker to read than CSV, and keeps "
    "each column's type. Open it with pandas.read_parquet, or with Polars, R or DuckDB.",
}

VAE = {
    "VAE": "A variational autoencoder: a neural network that squeezes each row into a few numbers "
    "and learns to rebuild the row from them. Noise is added to those numbers in training, which "
    "makes it put similar rows close together.",
    "encoder": "In a VAE, the half that turns a row into its few numbers. More widely, anything "
    "that has learnt from a table how to turn its cells into numbers.",
    "decoder": "The half of a VAE that turns a point of the latent space back into a row. "
    "It gives a probability for each level, and an estimate for each number.",
    "latent space": "The space in which a VAE places the rows, with one axis for each of the "
    "numbers that it keeps of a row. With two axes it is a plane, and can be drawn as it is.",
    "latent size": "How many numbers the VAE keeps of each row. "
    "Two can be drawn directly, and more can hold more detail.",
    "embedding": "A short list of numbers that stands for a row or a category. "
    "It is a good one if similar things get similar lists.",
    "preset": "A ready-made design of the VAE, with settings that suit it. "
    "It decides how the columns go in and which layers the network has.",
    "epoch": "One pass of training through all the training rows. "
    "A network needs many, since each pass changes it only a little.",
    "batch": "The rows that the network looks at before it makes one small change to itself. "
    "Smaller batches give more changes in each epoch, and noisier ones.",
    "learning rate": "The size of each change that training makes to the network. "
    "If it is too small, learning is slow; if too large, the loss jumps about or grows.",
    "loss": "The number that training tries to make small: for a VAE, the reconstruction error "
    "plus the weighted KL. Lower is better, but only runs with the same table and settings can be "
    "compared by it.",
    "validation": "Validation rows are kept out of training, to test the model on rows that it has "
    "not learnt from. If it does much worse on them than on the training rows, it is overfitting.",
    "overfitting": "Learning the accidents of the training rows as if they were patterns. "
    "It shows as a good score on those rows and a worse one on new rows.",
    "reconstruction": "A row as the decoder rebuilds it from its point in the latent space. The "
    "reconstruction error says how far that is from the real row, and lower is better.",
    "KL": "The Kullback–Leibler divergence measures how far a row's cloud in the latent space is "
    "from the prior, and so how much it tells about the row. At 0 it tells nothing, and when it is "
    "very high the rows lie scattered, with gaps between them.",
    "KL weight": "How much KL counts in the loss, against the reconstruction error. A low weight "
    "rebuilds rows well but leaves gaps in the latent space; a high one closes the gaps and loses "
    "detail.",
    "prior": "What is assumed before the evidence is seen. In a VAE it is the round cloud about 0 "
    "that all rows are pulled toward; in target encoding it is the value that a category gets "
    "when it has no rows, usually the overall mean.",
    "posterior": "The small cloud in the latent space where the encoder believes one row to lie. "
    "Its centre is the row's embedding, and its width shows how unsure the encoder is.",
    "reparameterisation": "Writing a random point of the posterior as z = μ + σ·ε, where ε is "
    "standard normal noise. The chance then lies in ε alone, so training can adjust μ and σ.",
    "ELBO": "The evidence lower bound: how well a row is rebuilt, less its KL. "
    "Training raises it, so a VAE's loss is the negative ELBO.",
    "active dimension": "An axis of the latent space along which the rows differ. "
    "With none active a VAE has learnt nothing, but active axes can repeat one another, so the "
    "rows may span far fewer directions.",
    "collapse": "The failure in which a VAE puts every row at the same place, so that KL is near "
    "0. A lower KL weight usually cures it.",
    "sample": "A new row, made by drawing a random point in the latent space and decoding it. "
    "Good samples are hard to tell from real rows, without being copies of them.",
    "interpolation": "Moving along the straight line from one row's point to another's, and "
    "decoding on the way. In a good latent space, every step looks like a possible row.",
    "seed": "The number from which all random choices are made. The same seed makes the same "
    "choices, and another seed shows how much of the result was luck.",
}

MAPS = {
    "PCA": "Principal component analysis finds the straight directions along which the rows "
    "differ most. It is quick and keeps large distances, but cannot follow a curved pattern.",
    "t-SNE": "A way to draw many dimensions in two, which keeps each row beside its nearest "
    "neighbours. The sizes of its clusters and the gaps between them mean little.",
    "LDA": "Linear discriminant analysis finds the straight directions that best separate the "
    "levels of one column. It is told those levels, so it shows them at their most distinct.",
    "perplexity": "Roughly how many neighbours t-SNE tries to keep beside each row. "
    "A low value shows small clusters, and a high one the broad shape.",
    "neighbour": "A row whose embedding is among the closest to another row's. "
    "In a good embedding, neighbours are alike in their columns too.",
    "neighbourhood preservation": "How well rows that are neighbours in the embedding agree on a "
    "column. 0 is no better than rows picked at random, and 1 is perfect.",
    "segment": "A group of rows that lie close together in the embedding. "
    "It is named after the values that set it apart from the other rows.",
}

ENCODINGS = {
    "encoding": "A rule that turns each category into one or more numbers, for a model to use. "
    "Encodings differ most in what they do with rare and unseen categories.",
    "feature": "A column that a model is given to predict from. "
    "A column of categories becomes one or more features once it is encoded.",
    "target": "The column that a model is to predict. Its value in one row is that row's label.",
    "unseen category": "A category that turns up when the model is used, but was in no training "
    "row. Counting and averaging know nothing about it, though its name or attributes may.",
    "one-hot": "An encoding with a column for each level, which holds 1 in that level's rows and 0 "
    "elsewhere. It invents no order, but is wide, and an unseen category gets only zeros.",
    "label code": "An encoding that numbers the levels 0, 1, 2 and so on. "
    "The order means nothing, but a model may treat it as if it did.",
    "frequency encoding": "An encoding that replaces each level by its number of training rows. "
    "It helps only if common and rare levels behave differently.",
    "target encoding": "An encoding that replaces each level by the mean of the target in its "
    "training rows. It is strong and compact, but needs smoothing and cross-fitting.",
    "informed encoding": "Target encoding in which each category has a prior of its own, predicted "
    "from its name or attributes. So even an unseen category gets a useful number.",
    "hashing": "An encoding that sends each level to one of a fixed number of columns, by a "
    "formula on its spelling. It takes any new level, but unrelated levels share a column.",
    "attribute": "A fact about a category itself, such as a town's size. "
    "It is known even for a category that has no training rows.",
    "smoothing M": "Each category's mean is pulled toward the prior, as if it had M more rows with "
    "that value. At 0 a single row is trusted fully, and a very large M makes all categories "
    "alike.",
    "leakage": "A row's own answer gets into the inputs from which it is predicted. "
    "The model then looks excellent in training and does badly on new rows.",
    "cross-fitting": "Encoding each training row with means taken from the other folds only. "
    "A row's own label is then never in its number, which prevents leakage.",
    "n-gram": "A run of n letters from a name: the 3-grams of “baker” are “bak”, “ake” and “ker”. "
    "Names that share many are probably related, even if one is new or misspelt.",
}

SCORES = {
    "fold": "One of several parts into which the rows are split. "
    "Each in turn is set aside, while the others are learnt from.",
    "cross-validation": "Scoring a model on each fold in turn, after training it on the others. "
    "Every score then comes from rows that the model has not seen.",
    "baseline": "A simple method that a better one must beat. "
    "A score means little until you know what the baseline gets.",
    "AUC": "The chance that a model ranks a random “yes” row above a random “no” row. "
    "0.5 is guessing, and 1 is perfect.",
    "R²": "The share of the target's variation that the predictions explain. "
    "1 is perfect, 0 is no better than always saying the mean, and below 0 is worse than that.",
    "accuracy": "The share of answers that are exactly right, so 100% is perfect. "
    "Compare it with always giving the commonest answer, which can score high too.",
    "log loss": "A penalty for giving a low probability to what really happened. "
    "0 is perfect, and on a yes-or-no question, always saying 50% gives 0.69.",
    "±": "One standard deviation: how far a score usually lies from its mean, from one fold or "
    "repeat to the next. The larger it is, the less the score can be relied on.",
    "95% interval": "The range in which the true figure probably lies. "
    "If the interval of a difference includes 0, the difference may be chance.",
    "gradient boosting": "A model made of many small decision trees, each correcting the errors of "
    "those before it. It is the usual first choice for predicting from a table.",
    "anomaly score": "How unlikely a cell is, given its column and its row. "
    "A higher score is more suspicious, but a rare value can still be true.",
    "imputation": "Filling a blank cell with an estimate made from the rest of its row. "
    "The estimate is a guess, so keep track of which cells were filled.",
}

TOPICS = {
    "Tables": TABLES,
    "The VAE": VAE,
    "Maps": MAPS,
    "Encodings": ENCODINGS,
    "Scores and checks": SCORES,
}
GLOSSARY = {term: meaning for terms in TOPICS.values() for term, meaning in terms.items()}

# How a sentence may spell a term, apart from capitals and a plural in -s or -es.
OTHER_FORMS = {
    "category": ("categories",),
    "cross-fitting": ("cross-fitted",),
    "cross-validation": ("cross-validated", "cross-validate"),
    "leakage": ("leaky", "leak"),
    "pooled": ("pooling",),
    "reconstruction": ("reconstructed",),
    "smoothing M": ("smoothing", "smoothed"),
    "target encoding": ("target mean",),
    "unseen category": ("unseen categories", "unseen"),
}

INTRODUCTION = """\
# Glossary

These are the words that catlab uses. In the app, a word with a dotted line under it gives the same
two sentences when you point at it, tap it, or reach it with Tab and press Enter.

This page is written from `catlab/glossary.py`, by `python -m catlab.glossary`.
"""


def heading(term: str) -> str:
    """The term with a capital, unless it has capitals of its own to keep, as t-SNE has."""
    return term if term.startswith(("t-", "n-")) else term[0].upper() + term[1:]


def docs_page() -> str:
    sections = [
        f"## {topic}\n\n"
        + "\n".join(f"**{heading(term)}.** {meaning}\n" for term, meaning in terms.items())
        for topic, terms in TOPICS.items()
    ]
    return "\n".join([INTRODUCTION, *sections])


if __name__ == "__main__":
    (Path(__file__).parents[1] / "docs" / "glossary.md").write_text(docs_page(), "utf-8")
