"""The first player's mean share of the win under random play, in plain Python, for the three small games."""

from fractions import Fraction
from functools import cache
from itertools import combinations
from statistics import mean


def share(scores):
    return Fraction(scores[0] == max(scores), scores.count(max(scores)))


def deals(cards, hands, size):
    if not hands:
        yield ()
        return
    for hand in combinations(cards, size):
        for rest in deals([card for card in cards if card not in hand], hands - 1, size):
            yield hand, *rest


def changed(values, at, value):
    return (*values[:at], value, *values[at + 1 :])


def short_whist(players, size):
    @cache
    def play(hands, leader, trick, won):
        if len(trick) == players:
            best = max(trick, key=lambda card: (card[0] == "*", card[0] == trick[0][0], card[1]))
            taker = (leader + trick.index(best)) % players
            return play(hands, taker, (), changed(won, taker, won[taker] + 1))
        hand = hands[seat := (leader + len(trick)) % players]
        if not hand:
            return share(won)
        if trick:
            legal = [card for card in hand if card[0] == trick[0][0]]
        else:
            legal = [card for card in hand if card[0] != "*" or sum(won)]
        return mean(
            play(changed(hands, seat, tuple(one for one in hand if one != card)), leader, (*trick, card), won)
            for card in legal or hand
        )

    pack = [suit + rank for suit in "sm*" for rank in "123"]
    return mean(play(hands, 0, (), (0,) * players) for hands in deals(pack, players, size))


def tall_tales(players, sides, start):
    @cache
    def after(lives, teller, last):
        """The turn passes on from the teller."""
        others = [seat % players for seat in range(teller + 1, teller + players + 1) if lives[seat % players]]
        if len(others) == 1:
            return Fraction(others == [0])
        teller, *others = others

        def pays(seat):
            return after(changed(lives, seat, lives[seat] - 1), teller, 0)

        def boasting(number):
            is_true = Fraction(sides - number + 1, sides)
            result = after(lives, teller, number)
            for other in reversed(others):
                result = (result + is_true * pays(other) + (1 - is_true) * pays(teller)) / 2
            return result

        return mean(map(boasting, range(last + 1, sides + 1))) if last < sides else pays(teller)

    return after((start,) * players, players - 1, 0)


def mirror_duel(start, size):
    def hit(life, mirrors, thorns, target, strength):
        while True:
            if mirrors[target]:
                mirrors = changed(mirrors, target, mirrors[target] - all(mirrors))
            else:
                life = changed(life, target, max(0, life[target] - strength))
                if not (thorns[target] and life[target]):
                    return life, mirrors, thorns
                strength = 1
            target = 1 - target

    @cache
    def play(hands, seat, life, mirrors, thorns):
        if not all(life) or not hands[seat]:
            return share(life)

        def cast(card):
            if card == "M":
                return life, changed(mirrors, seat, mirrors[seat] + 1), thorns
            if card == "T":
                return life, mirrors, changed(thorns, seat, True)
            return hit(life, mirrors, thorns, 1 - seat, int(card))

        return mean(
            play(changed(hands, seat, hands[seat].replace(card, "", 1)), 1 - seat, *cast(card))
            for card in set(hands[seat])
        )

    hands = (
        tuple("".join("111222MMTT"[at] for at in hand) for hand in deal) for deal in deals(range(10), 2, size)
    )
    return mean(play(one, 0, (start, start), (0, 0), (False, False)) for one in hands)
