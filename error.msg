2027-01-05 04:57:43 [FATAL] This fastdup version is deprecated, please reinstall from pypi using `pip install fastdup`
2027-01-05 04:58:10 [FATAL] This fastdup version is deprecated, please reinstall from pypi using `pip install fastdup`
2027-01-05 17:56:30 [FATAL] This fastdup version is deprecated, please reinstall from pypi using `pip install fastdup`
2027-01-05 17:57:23 [FATAL] This fastdup version is deprecated, please reinstall from pypi using `pip install fastdup`
