"""Load and submit the admin site's forms as a browser does."""

from bs4 import BeautifulSoup


def get_messages(response):
    """Return the messages on the page that `response` shows, one a line."""
    return "\n".join(str(message) for message in response.context["messages"])


def load_form(client, url):
    """Return the data that the unedited form at `url` would submit."""
    form = BeautifulSoup(client.get(url).text, "html.parser").select_one("#content-main form")
    data = {select["name"]: select.select_one("[selected]")["value"] for select in form("select")}
    for field in form.select("input[name]:not([type=submit])"):
        if field["type"] != "checkbox":
            data[field["name"]] = field.get("value", "")
        elif field.has_attr("checked"):
            data.setdefault(field["name"], []).append(field.get("value", "on"))
    return data


def load_user_form(client, user):
    url = f"/admin/accounts/user/{user.pk}/change/"
    return url, load_form(client, url)


def submit_user_form(client, user, **changes):
    url, data = load_user_form(client, user)
    return client.post(url, data | changes, follow=True)


def post_user_action(client, action, *users):
    data = {"action": action, "_selected_action": [user.pk for user in users]}
    return client.post("/admin/accounts/user/", data, follow=True)
