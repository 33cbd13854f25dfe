"""The search by its definition, on Python's integers."""

import math


def value(expression):
    """Of "3^5*7" or "2^8*3^5*7-1"."""
    product, minus, _ = expression.partition("-")
    powers = (term.partition("^") for term in product.split("*"))
    return math.prod(int(base) ** int(exponent or 1) for base, _, exponent in powers) - bool(minus)


def products(primes, bits):
    """Every product of powers of `primes` below 2^bits."""
    found = [1]
    for prime in primes:
        for product in list(found):
            while (product := product * prime) >> bits == 0:
                found.append(product)
    return found


def zero_words(m, word):
    return [j for j in range(1, (m.bit_length() - 1) // word) if (m >> word * j) % (1 << word) == 0]


def candidates(primes, low, high, fixed=1, s1=(), s1_bits=64):
    free = products(primes, high)
    every = {fixed * other * product for other in products(s1, s1_bits) for product in free}
    return sorted(m for m in every if low <= m.bit_length() <= high)


def is_probable_prime(n):
    """Miller-Rabin, for an odd n above its bases."""
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    for base in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37):
        power = pow(base, (n - 1) >> twos, n)
        if power != 1 and all(pow(power, 1 << i, n) != n - 1 for i in range(twos)):
            return False
    return True
