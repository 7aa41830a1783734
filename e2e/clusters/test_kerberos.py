"""The command line on an HDFS that demands Kerberos."""

import command_line
import hadoop
import pytest
import samples

ROWS = 2_000


@pytest.fixture
def site(tmp_path_factory):
    with hadoop.SecureHdfs(tmp_path_factory.mktemp("secure")) as running:
        yield running.folder


def test_the_keytab_in_flinks_configuration_logs_the_command_line_in(site, tmp_path):
    env = {
        "HADOOP_CONF_DIR": str(site),
        "MILLRACE_JAVA_OPTS": f"-Djava.security.krb5.conf={site}/krb5.conf",
        "KRB5CCNAME": str(tmp_path / "no-tickets"),
    }
    refusal = command_line.refusal(env, "inspect", "hdfs:///data")
    assert "Client cannot authenticate via:[TOKEN, KERBEROS]" in refusal
    assert "refused the credentials" in refusal

    login = f"security.kerberos.login:\n  keytab: {site}/keytab\n  principal: hdfs/localhost\n"
    (tmp_path / "config.yaml").write_text(login)
    env["FLINK_CONF_DIR"] = str(tmp_path)
    command_line.output(env, "convert", samples.write(tmp_path / "data", ROWS), "hdfs:///data")
    assert samples.differences(command_line.export(env, "hdfs:///data"), ROWS) == []
