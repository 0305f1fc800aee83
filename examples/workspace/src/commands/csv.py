from csv.export import run_export


def export(rentals, path):
    """The shop's end-of-day command: writes the day's rentals to a file."""
    with open(path, "w", encoding="utf-8") as out:
        run_export(rentals, out)
