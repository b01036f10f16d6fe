"""Settings for gunicorn, which manages the `portal.server.web.worker` processes."""

from portal.logs import LOGGING_DICT_CONFIG

wsgi_app = "portal.wsgi"
worker_class = "portal.server.web.worker.BufferingWorker"
workers = 2
threads = 8
logconfig_dict = LOGGING_DICT_CONFIG
