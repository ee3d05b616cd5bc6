"""A small project, and an edit to a function that another file calls."""

FILLER = "".join(f"\n\ndef rate_{n}(amount):\n    return amount * {n} + amount // 100\n" for n in range(40))
CART = "def total(items):\n    return sum(items)\n" + FILLER
SHOP = {
    "cart.py": CART,
    "pay.py": "from cart import total\n\n\ndef charge(items):\n    return total(items) + 1\n",
}
EDIT = {"cart.py": CART.replace("sum(items)", "round(sum(items))")}


def stage_edit(repo):
    repo.commit(SHOP)
    repo.stage(EDIT)
    return repo
