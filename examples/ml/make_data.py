"""Prints workspace/rents.csv: 300 made-up flats, the same at every run."""

import random

PRICE_OF_A_SQUARE_METRE = {"centre": 3.2, "riverside": 2.6, "suburb": 1.9}  # In thousands of yen a month.


def main() -> None:
    chance = random.Random(1)
    print("area,age,walk,district,rent")
    for _ in range(300):
        area, age, walk = chance.randint(18, 80), chance.randint(0, 40), chance.randint(1, 20)
        district = chance.choice(list(PRICE_OF_A_SQUARE_METRE))
        rent = 45 + PRICE_OF_A_SQUARE_METRE[district] * area - 0.7 * age - 1.1 * walk + chance.gauss(0, 6)
        known_age = age if chance.random() > 0.08 else ""
        print(f"{area},{known_age},{walk},{district},{rent:.1f}")


if __name__ == "__main__":
    main()
