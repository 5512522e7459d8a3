import pytest
from support.cores import CORES, ask
from support.plans import task_of


@pytest.mark.parametrize(
    ("written", "repaired"),
    [
        ("result|succeeded", "result is succeeded"),
        ("not result | failed", "not result is failed"),
        ("'a|changed' in result.stdout", "'a|changed' in result.stdout"),
        ("result.stdout and other.rc == 0", "result.stdout is truthy and other.rc == 0"),
        ("'{{ name }}' == 'a'", "(name | string) == 'a'"),
        ("ansible_hostname == 'a'", "ansible_facts['hostname'] == 'a'"),
        ("ansible_host == 'a'", "ansible_host == 'a'"),
        ("ip|ipwrap == ipwrap", "ip|ansible.utils.ipwrap == ipwrap"),
        ("ip | ansible.netcommon.ipv6() == 'ip|ipv6'", "ip | ansible.utils.ipv6() == 'ip|ipv6'"),
        ("ip | ansible.utils.ipv4 == ip | ipv4", "ip | ansible.utils.ipv4 == ip | ansible.utils.ipv4"),
        (
            "ips | map('ipwrap') | list == ['ipwrap']",
            "ips | map('ansible.utils.ipwrap') | list == ['ipwrap']",
        ),
        ("enabled|bool", "enabled|bool"),
    ],
)
def test_a_condition(written, repaired):
    task = task_of({"when": written, "ping": None})
    assert task.when == (repaired,)
    assert bool(task.repairs) == (written != repaired)


@pytest.mark.parametrize(
    ("written", "module", "arguments", "keywords"),
    [
        (
            "{service: name=a state='stopped'}",
            "ansible.builtin.service",
            {"name": "a", "state": "stopped"},
            {},
        ),
        ("{shell: ls warn=no chdir=/}", "ansible.builtin.shell", {"chdir": "/"}, {}),
        ("{shell: ls, warn: false}", "ansible.builtin.shell", {}, {}),
        ("{ping: , sudo: true}", "ansible.builtin.ping", {}, {"become": True}),
        ("{set_fact: ready=false}", "ansible.builtin.set_fact", {"ready": False}, {}),
        ("{yum: 'name={{item}}', with_items: [a, b]}", "ansible.builtin.yum", {"name": ["a", "b"]}, {}),
        ("{include: more.yml}", "ansible.builtin.import_tasks", {}, {}),
        ("{local_action: ping}", "ansible.builtin.ping", {}, {"delegate_to": "localhost"}),
        ("{ini_file: dest=/a}", "community.general.ini_file", {"dest": "/a"}, {}),
        ("{pacemaker_cluster: state=offline}", "pacemaker_cluster", {"state": "offline"}, {}),
    ],
)
def test_an_action(written, module, arguments, keywords):
    task = task_of(written)
    assert (task.module, task.arguments, task.keywords) == (module, arguments, keywords)


def test_a_package_loop_whose_items_matter_stays_a_loop():
    task = task_of("{yum: 'name={{ item }}', with_items: [a, b], when: item != 'a'}")
    assert task.keywords == {"with_items": ["a", "b"]}


@pytest.mark.parametrize("core", CORES)
def test_the_repaired_address_filters_run(core):
    conditions = [
        "ips[0] | ipwrap == '[fd00::1]'",
        "ips | ipwrap == ['[fd00::1]', '192.0.2.1', 'db.test']",
        "ips | map('ipwrap') | join(',') == '[fd00::1],192.0.2.1,db.test'",
        "ips | ipaddr == ['fd00::1', '192.0.2.1']",
        "ips[1] | ipmath(1) == '192.0.2.2'",
        "ips[0] | ipwrap == ips[0]",
    ]
    variables = {"ips": ["fd00::1", "192.0.2.1", "db.test"]}
    cases = [[task_of({"when": condition, "ping": None}).when, variables] for condition in conditions]
    assert ask(core, "holds", cases) == [True] * 5 + [False]
