"""The printed figure. Millimetres: x forwards, y to his left, z up from the table, sensor at 0."""
