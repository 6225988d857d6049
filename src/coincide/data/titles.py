"""Which row is the header. Those above it are titles, or facts about the session."""

from dataclasses import dataclass
from functools import cached_property

from coincide.arrays import Ints
from coincide.data.numbers import is_number
from coincide.data.words import is_heading, is_sequence, key, names_units

MOST_TITLE_ROWS = 30
NEAR = 8  # rows within which a weak sign points to a better header


@dataclass(frozen=True)
class Top:
    """The first rows that are not empty, and their numbers in the source."""

    rows: list[list[str]]
    numbers: Ints

    def count_titles(self) -> int:
        """How many rows stand above the header. Each is plainly a title, or has a more likely header below it."""
        end = min(len(self.rows) - 1, MOST_TITLE_ROWS)
        for i in range(end):
            rivals = (j for j in range(i + 1, end) if self._could_head(j))
            if not (self._is_lone(i) or self._is_form(i) or any(self._outdoes(j, i) for j in rivals)):
                return i
        return 0

    @cached_property
    def _filled(self) -> list[int]:
        return [sum(map(bool, row)) for row in self.rows]

    @cached_property
    def _last_row(self) -> dict[str, int]:
        """The last row in which each label stands."""
        last = {cell: i for i, row in enumerate(self.rows) for cell in row}
        return {key(cell): i for cell, i in sorted(last.items(), key=lambda item: item[1])}

    def _headings(self, i: int) -> int:
        return sum(is_heading(cell) and ":" not in cell for cell in self.rows[i])

    def _is_lone(self, i: int) -> bool:
        """One cell, above wider rows. In a table of two columns, a heading beside a blank corner is the header."""
        row, widest = self.rows[i], max(self._filled)
        return self._filled[i] == 1 and (widest > 2 or (widest == 2 and (row[0] != "" or not is_heading("".join(row)))))

    def _is_form(self, i: int) -> bool:
        """As in 'Client:', 'JD'."""
        return {cell.endswith(":") for cell in self.rows[i] if cell} == {True, False}

    def _could_head(self, i: int) -> bool:
        """Wide enough, and made of names that no row below uses as a rating, or of a heading and 1, 2, 3."""
        names, below = [cell for cell in self.rows[i] if cell], sorted(self._filled[i + 1 :])
        if len(names) < max(below[len(below) // 2] - 1, 2):
            return False
        if names[1:3] == ["1", "2"] and names[0].isalpha() and is_heading(names[0]) and is_sequence(names[1:]):
            return True
        return not any(is_number(name) or self._last_row[key(name)] > i for name in names)

    def _outdoes(self, j: int, i: int) -> bool:
        """Whether row j, further down, is a more likely header than row i."""
        return (
            self._headings(j) > max(self._headings(i), 1)
            or (j == i + 1 and self._completes(i))
            or (j - i < NEAR and (self._is_wider(j, i) or self._follows_a_gap(j, i) or self._states_facts(i)))
        )

    def _completes(self, i: int) -> bool:
        """A header in two rows, of which the lower names the observers."""
        upper, lower = self.rows[i : i + 2]
        if not upper[0]:
            return lower[0].isalpha() and is_heading(lower[0]) and names_units(lower[0])
        return not lower[0] and any(name and not above for above, name in zip(upper, lower, strict=True))

    def _is_wider(self, j: int, i: int) -> bool:
        return self._filled[j] > self._filled[i] + (self.rows[i][0] == "")

    def _follows_a_gap(self, j: int, i: int) -> bool:
        return self.numbers[j] > self.numbers[j - 1] + 1 and self._headings(j) >= max(self._headings(i), 1)

    def _states_facts(self, i: int) -> bool:
        """As in 'Client: JD', 'Session: 4'."""
        return all(": " in cell for cell in self.rows[i] if cell)
