from elog2xslt.runtime.engines import PythonEngine as LibxsltEngine  # noqa
