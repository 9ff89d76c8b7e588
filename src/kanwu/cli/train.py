"""`kanwu train`."""

from pathlib import Path

from kanwu.errors import require_train_extra


def train(
    recipe: Path, /, *, data: Path = Path(), output: Path = Path("runs"), dry_run: bool = False
) -> None:
    """Train a model from a recipe. Run it again to go on after it was stopped.

    Parameters
    ----------
    recipe
        A TOML file of stages.
    data
        The folder that the recipe's paths start from.
    output
        Where checkpoints are kept, and where the model folder is made, named after the recipe.
    dry_run
        Take two small steps in every stage and keep nothing, to try a recipe and its data.
    """
    require_train_extra("kanwu train")
    from kanwu.train.recipe import running

    if dry_run:
        running.dry_run(recipe, data)
        print("Every stage ran, and so did the export.")
    elif folder := running.run_recipe(recipe, data, output):
        print(f"The model is in {folder}. Use it with --model {folder}")
