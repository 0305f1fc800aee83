# The workspace of a fictional shop that rents out kites. Its people are invented.
time_zone: Europe/Berlin
