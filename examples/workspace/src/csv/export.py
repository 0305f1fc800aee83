from csv.writer import CSVWriter

COLUMNS = ["kite", "hours", "deposit"]


def run_export(rentals, out):
    writer = CSVWriter(out, COLUMNS)
    writer.write_header()
    writer.write_rows(rentals)
