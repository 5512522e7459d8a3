def test_it_updates_once_per_identifier(packaged, run_role):
    def update(identifier, *options):
        status, _ = run_role(packaged, "package_update", *options, package_update_identifier=identifier)
        return status, packaged.package("lab-package").version

    assert packaged.package("lab-package").version == "2.0"
    packaged.check_output("lab-publish 3.0 && apt-get update")
    assert update("2026/1") == (0, "2.0")
    assert update("") == (0, "2.0")
    assert update(2, "--check") == (0, "2.0")

    # Neither check mode nor a failure may count as the update.
    packaged.check_output("rm /srv/packages/lab-package.deb")
    assert update(2) == (2, "2.0")
    packaged.check_output("lab-publish 3.0")
    assert update(2) == (0, "3.0")
