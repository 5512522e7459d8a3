"""Which parts of commands and data are hidden, and that all the rest stays as it is."""

import json
import shlex

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._base.passwords import without_passwords
from ansible_collections.upstep.openstack.plugins.module_utils._base.secrets import MASK, Secrets, mask
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.host.failure import describe_failure
from ansible_collections.upstep.openstack.plugins.module_utils._sources.concealer import Concealer

COMMANDS = [
    "podman login -u robot -p @ registry.example.com:8787",
    "sudo /usr/bin/docker --config /x login --username robot --password @ host && docker run -p 80:80 web",
    "buildah login --password=@ host",
    "skopeo login -p@ host",
    "podman login \\\n  -u robot \\\n  -p @ \\\n  host\nmkdir -p /x",
    "skopeo copy --src-creds robot:@ docker://a docker://b",
    "podman pull --creds=robot:@ image",
    "curl -s -u admin:@ https://host/ | sort -u",
    "curl --user admin:@ https://host/",
    "curl -sku admin:@ https://host/",
    "ipmitool -I lanplus -H bmc -p 623 -U root -P @ power status",
    "subscription-manager register --org 1 --activationkey=@",
    "subscription-manager register --activationkey @ --force",
    "subscription-manager register --username robot --password @; true",
    "sshpass -p @ ssh -p 22 host",
    "SSHPASS=@ sshpass -e ssh -p 22 host",
    "pcs host auth n1 n2 -u hacluster -p @",
    "pcs cluster auth n1 -u hacluster -p @ --force",
    "pcs stonith create f fence_ipmilan login=root passwd=@ lanplus=1",
    "podman exec rabbit rabbitmqctl -q add_user guest @",
    "rabbitmqctl change_password guest @ && true",
    "mysql -u root -p@ nova",
    "mysqladmin -u root password @",
    "redis-cli -p 6379 -a @ ping",
    "ldapsearch -D cn=x -w @ -b dc=y",
    "openstack --os-password @ token issue",
    "echo @ | podman login -u robot --password-stdin host",
]
HARMLESS = [
    "mkdir -p /var/lib/x",
    "podman run -p 8080:80 -u root:root image",
    "podman login --get-login host; mkdir -p dir",
    "podman login -u robot --password-stdin host",
    'podman login -p "$PASSWORD" host',
    "podman login -p $(cat /root/word) host",
    "curl -u admin https://host:8443/",
    "curl https://host/ | sort -u -k1:2",
    "mysql -u root -p nova",
    "mysql -P 3306 -e 'select 1'",
    "ssh -p 22 host",
    "pcs resource restart haproxy -p x",
    "rabbitmqctl list_users -p vhost",
    "ipmitool -p 623 -E power status",
    "psql --no-password nova",
    "grep nova /etc/passwd",
]


def shown(data, known=None):
    secrets = Secrets()
    concealer = Concealer(secrets)
    concealer.learn_words(data)
    concealer.learn([known, data])
    hidden = concealer.hidden(data)
    assert secrets.reveal(hidden) == data
    return mask(hidden)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_password_in_a_command(command):
    for quote, word in [("", "x"), ("", "walrus"), ("'", "two w;rds$"), ('"', "it's (here)")]:
        given, expected = (command.replace("@", f"{quote}{text}{quote}") for text in (word, MASK))
        assert without_passwords(given) == expected
        assert shown({"shell": given}) == {"shell": expected}


@pytest.mark.parametrize("command", HARMLESS)
def test_a_command_without_one_is_left_alone(command):
    assert without_passwords(command) == shown(command) == command


@pytest.mark.parametrize(
    "data",
    [
        {"shell": "ssh host 'podman login -p @' && echo 'done'"},
        {"shell": "curl -u 'admin:@' host"},
        {"shell": "podman login -u {{ robot | default('a b') }} -p @"},
        {"command": {"argv": ["podman", "login", "-p", "@", "host"]}},
        {"command": {"argv": ["subscription-manager", "register", "--activationkey", "@"]}},
        {"container_registry_logins_json": {"registry.example.com": {"robot": "@"}}},
        {"registry_logins": json.dumps({"registry.example.com": {"robot": "@"}})},
        {"settings": json.dumps({"port": "5000", "db": [{"password": "@"}]})},
        {"vars": {"rhsm_activation_key": "@", "rhsm_method": "portal", "rhsm_force_register": True}},
        {"db_passwords": ["@", {"old": "@", "enabled": True, "file": "/etc/db/x", "next": "{{ next }}"}]},
        {"copy": {"dest": "/etc/pki/tls/private/overcloud.pem", "content": "@"}},
    ],
)
def test_only_the_secret_is_hidden(data):
    given, expected = (json.loads(json.dumps(data).replace("@", word)) for word in ("elk", MASK))
    assert shown(given) == expected


def test_a_password_that_is_a_number():
    assert shown({"user": {"password": 1234, "uid": 1234}}) == {"user": {"password": MASK, "uid": 1234}}


@pytest.mark.parametrize("word", ["restart", "stopped", "result", "validation", "haproxy", "stdout"])
def test_a_common_word_is_hidden_only_in_a_passwords_place(word):
    tasks = [
        {"name": "Restart haproxy", "shell": "systemctl restart haproxy", "register": "result"},
        {"service": {"name": "haproxy", "state": "stopped"}, "tags": ["validation"], "when": "result.stdout"},
        {"debug": {"msg": "{{ result['stdout'] }} {{ login(password=result) }}"}},
    ]
    login = {"shell": f"podman login -p {word}"}
    assert shown([*tasks, login], {"db::password": word}) == [*tasks, {"shell": f"podman login -p {MASK}"}]


def test_a_known_word_is_hidden_wherever_else_it_stands():
    assert shown({"shell": "set-it walrus."}, {"db::password": "walrus"}) == {"shell": f"set-it {MASK}."}


@pytest.mark.parametrize("wrap", [list, shlex.join, lambda words: ["sh", "-c", shlex.join(words)]])
@pytest.mark.parametrize("word", ["elk", "elk horn"])
def test_a_failure_has_it_neither_in_the_command_nor_in_the_output(wrap, word):
    result = {"cmd": wrap(["podman", "login", "-p", word, "host"]), "rc": 1, "stderr": f"{word} is wrong"}
    failure = describe_failure({"ansible_failed_task": {"name": "log in"}, "ansible_failed_result": result})
    assert failure["output"] == f"{MASK} is wrong"
    assert "podman login -p" in failure["command"]
    assert not any(part in str(failure) for part in word.split())
