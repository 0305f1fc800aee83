class CSVWriter:
    def __init__(self, out, columns):
        self.out = out
        self.columns = columns

    def write_header(self):
        print(*self.columns, sep=",", file=self.out)

    def write_rows(self, rows):
        for row in rows:
            print(*(row[column] for column in self.columns), sep=",", file=self.out)
