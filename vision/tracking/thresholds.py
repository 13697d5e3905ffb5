"""The numbers that decide when a card has come, which card it is, and when it has gone."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Thresholds:
    """Evidence is in log-odds, distances are in card widths, and times are in seconds."""

    enough: float = 4.5
    """The evidence that makes a card: one reading at 99%. Raising it ignores more in passing, and delays verdicts."""
    weak: float = 1.0
    """What a doubtful reading adds, and a miss takes away. Raising it asks sooner, and about more that is no card."""
    hindered: float = 0.5
    """What each hindrance, such as a hand, leaves of a reading's weight. Raising it is quicker, and misreads more."""
    sure: float = 0.9
    """The pooled odds at which a name is sure. Raising it asks about more cards that were right."""
    least_news: float = 0.12
    """How much of its place a weak reading must have changed. Raising it loses backs in a fan, and ignores patterns."""
    in_place: float = 0.16
    """Readings this near are of one place, whatever they name. Raising it joins backs that overlap."""
    nudge: float = 0.45
    """Readings this near are of one card, if they name it alike. Raising it joins twins from two decks."""
    bare_for: float = 0.15
    """A card has gone once its place has been bare so long. Raising it delays the end of a task."""
    absent_for: float = 0.7
    """The same while a hand is near, or something else shows there. Raising it lets a card be lifted for longer."""
    covered_for: float = 60.0
    """The same under a hand. Raising it keeps a card that was taken away unseen for longer."""
    carried_for: float = 2.2
    """A card that turns up again within this time is the same one. Raising it takes more twins for it."""
    longest_wait: float = 1.2
    """How long a report waits for the rest of the table to settle. Raising it shows fewer tables half changed."""
