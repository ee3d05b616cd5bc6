"""Reports with chosen figures, for what takes a report alone."""

from crg_ci import report as r
from crg_ci.tokens.savings import savings, window_fit


def file(path="shop/cart.py", naive=9000, diff=700, graph=600, status="modified", analysis="graph"):
    return r.FileReport(path, None, status, "python", analysis, r.Counts(naive, diff, graph))


def symbol(name="Cart.total", path="shop/cart.py", callers=(("shop/pay.py", 12),), change="modified"):
    found = tuple(r.Caller(where, line, "resolved", False, True) for where, line in callers)
    return r.Symbol(path, name, name, "method", 41, change, False, found, ())


def report(*files, **fields):
    tokens = r.Counts(*(sum(each.tokens[count] for each in files) for count in range(3)))
    fits = r.Fits(*(window_fit(count, 128_000) for count in tokens))
    parts = r.Composition(tokens.graph - tokens.graph // 6, 0, tokens.graph // 6, 0, 0, 0)
    return r.Report(
        schema=1,
        status="measured" if files else "empty",
        change=r.ChangeInfo("staged changes", None, None),
        tokenizer=r.TokenizerInfo("approx", True),
        tokens=tokens,
        savings=savings(tokens),
        files=files,
        skipped=(),
        symbols=(),
        findings=(),
        context=r.ContextInfo("standard", True, 4, 3, fits.graph, "text", 128_000, fits, parts, None),
        gate=r.Gate("off", ()),
        warnings=(),
    )._replace(**fields)


def with_extras(base):
    """With a price of $3, and an exact count that is four fifths of the estimate."""
    exact = r.Counts(*(count * 4 // 5 for count in base.tokens))
    return base._replace(
        cost=r.Cost(3.0, *(count * 3 / 1e6 for count in base.tokens)),
        verification=r.Verification("o200k_base", exact, savings(exact), r.ErrorPercents(25.0, 25.0, 25.0)),
    )


def saturated(text):
    """The text in every place where a report holds a string."""
    base = with_extras(report(file(text)._replace(old_path=text, status=text)))
    return base._replace(
        change=r.ChangeInfo(text, text, text),
        tokenizer=r.TokenizerInfo(text, True),
        skipped=(r.SkippedFile(text, text),),
        symbols=(symbol(text, text, [(text, 1)], text)._replace(kind=text, old_name=text),),
        findings=(r.Finding(text, text, 3, text),),
        context=base.context._replace(detail=text, complete=False),
        gate=r.Gate("failed", (text,)),
        warnings=(text,),
        verification=base.verification._replace(tokenizer=text),
    )


def huge(count=3000):
    paths = [f"packages/größe/{'deep/' * 12}module_{number}.py" for number in range(count)]
    return with_extras(
        report(
            *(file(path, 90_000, 700, 600 + number) for number, path in enumerate(paths)),
            skipped=tuple(r.SkippedFile(f"{path}.png", "binary") for path in paths),
            symbols=tuple(symbol(path=path, callers=[(path, n) for n in range(1, 12)]) for path in paths),
            findings=tuple(r.Finding("untested", path, 3, "No test refers to it.") for path in paths),
            gate=r.Gate("failed", ("The context is too large.",)),
            warnings=tuple(f"File {number} has syntax errors." for number in range(count)),
        )
    )
