"""One edit deep in a long method, with callers, a callee and a test."""


def steps(name, count, indent):
    return "".join(f"{indent}{name}_{n} = {n}\n" for n in range(count))


SHOP = f'''
=== shop/tax.py
def vat(amount, rate=0.2):
    return amount * rate * BODY_OF_A_CALLEE
=== shop/cart.py
from shop.tax import vat


class Cart:
    """Docstring of the class."""

    def unrelated(self):
        return "another method"

    def total(self, items):
        """Docstring of the method."""
{steps("early", 12, " " * 8)}\
        for item in items:
{steps("middle", 12, " " * 12)}\
            if item.taxed:
{steps("inner", 12, " " * 16)}\
                # An unchanged comment.
                label = "# not a comment"  # A trailing comment.
                price = «item.price→vat(item.price)  # A changed comment.»
{steps("late", 12, " " * 16)}\
        return price
=== shop/pay.py
from shop.cart import Cart


def charge(cart: Cart):
    body_of_a_caller = 1
    return cart.total(["sure"])
=== shop/guess.py
def wonder(thing):
    return thing.total(["unsure"])
=== tests/test_cart.py
from shop.cart import Cart


def test_total():
    assert Cart().total(["tested"])
'''


def busy(callers):
    """One changed function, called once in each of many files."""
    files = (f"=== use_{n}.py\nfrom lib import target\ndef use_{n}(): target({n})\n" for n in range(callers))
    return "=== lib.py\ndef target(n):\n    return «1→2»\n" + "".join(files)
