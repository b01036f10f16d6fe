"""Read a rendered form the way a browser would post it."""

from bs4 import BeautifulSoup


def read_form(response):
    """Return the values that the last POST form in the page's main element would submit."""
    form = BeautifulSoup(response.text, "html.parser").select("main form[method=post]")[-1]
    values = {}
    for field in form.select("input[name], select[name], textarea[name]"):
        if field.name == "select":
            values[field["name"]] = (field.select_one("[selected]") or field.option)["value"]
        elif field.name == "textarea":
            values[field["name"]] = field.text.strip()
        elif field.get("type") not in ("checkbox", "radio") or field.has_attr("checked"):
            values[field["name"]] = field.get("value", "on" if field.has_attr("checked") else "")
    return values
