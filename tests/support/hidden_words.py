"""A site that gives every hidden parameter of a release its own plain word."""

import json
import re

from . import folder_traces, layouts, releases

WORDS = """aardvark albatross almond anchovy antelope apricot armadillo artichoke asparagus avocado baboon
badger bagpipe balcony barley barnacle bassoon beetroot biscuit bison blossom bramble broccoli buffalo
buttercup cabbage camel canoe caramel caribou carrot cashew catfish cauldron celery cheetah chestnut chimney
chipmunk cinnamon clarinet coconut cormorant coyote cranberry crocodile cucumber custard daffodil dandelion
dolphin donkey dormouse dumpling eggplant elephant emerald fennel ferret flamingo foxglove gazelle geranium
gherkin giraffe gondola gooseberry gorilla hammock hamster harpoon hazelnut hedgehog herring hyacinth hyena
iguana jackal jasmine jellyfish kangaroo kestrel kingfisher koala ladle lavender lemur lentil leopard lettuce
lobster mackerel magnolia magpie mandolin marigold marmalade marmot meadow meerkat mongoose mushroom mustard
narwhal nectarine nutmeg oatmeal ocelot oregano ostrich otter oyster pancake panther papaya paprika parsley
parsnip partridge peacock pelican penguin pheasant pineapple pistachio platypus porcupine porridge pretzel
primrose puffin pumpkin raccoon radish raisin reindeer rhubarb rosemary saffron salamander sardine sausage
scallop seahorse shallot sparrow spinach squirrel starling sturgeon sunflower tadpole tangerine thimble
thistle tortoise toucan trombone trumpet tulip turnip vinegar vulture waffle wallaby walnut walrus weasel
wombat woodpecker zucchini""".split()
REGISTRY = "registry.example.com"
FAILING = "Log in and fail"
_DECLARATION = re.compile(r"^  (\w+):\n((?:    .*\n|\n)+)", re.MULTILINE)
_ENVIRONMENTS = (
    "podman.yaml",
    "rhsm.yaml",
    "ssl/enable-tls.yaml",
    "services/barbican.yaml",
    "services/octavia.yaml",
)
_SHAPES = {
    "ContainerImageRegistryCredentials": lambda word: {REGISTRY: {"robot": word()}},
    "RhsmVars": lambda word: {
        "rhsm_activation_key": word(),
        "rhsm_username": word(),
        "rhsm_password": word(),
        "rhsm_force_register": True,
    },
    "KeystoneLDAPBackendConfigs": lambda word: json.dumps({"corporate": {"password": word()}}),
    "KeystoneFernetKeys": lambda word: {"/etc/keystone/fernet-keys/0": {"content": word()}},
    "MigrationSshKey": lambda word: {"public_key": word(), "private_key": word()},
    "CephExtraKeys": lambda word: [{"name": "client.extra", "key": word()}],
    "CephExternalMultiConfig": lambda word: [
        {"cluster": "far", "fsid": "1", "keys": [{"name": "client.far", "key": word()}]}
    ],
    "DesignateExternalBindServers": lambda word: [{"host": "192.0.2.9", "rndc_key": word()}],
}


def _declarations(release):
    found = {}
    for path in sorted((releases.CORPUS / release / "tree").rglob("*.yaml")):
        for name, body in _DECLARATION.findall(path.read_text()):
            found[name] = found.get(name, "") + body
    # The public certificate: only the undercloud's template hides it, and an overcloud never reads that one.
    del found["SSLCertificate"]
    return {name: body for name, body in found.items() if re.search(r"^    hidden: [tT]rue", body, re.M)}


def hidden_values(release):
    """The parameters, and the parameter of each word."""
    unused, owners, values = iter(WORDS), {}, {}
    for name, body in {**_declarations(release), "OwnLogin": ""}.items():

        def word(name=name):
            owners[chosen := next(unused)] = name
            return chosen

        if name in _SHAPES:
            values[name] = _SHAPES[name](word)
        elif "{38}==" in body:
            values[name] = word().ljust(38, "a") + "=="
        else:
            length = re.search(r"length: *\{ *min: *(\d+)", body)
            values[name] = word().ljust(int(length[1]) if length else 0, "a")
    return values, owners


def site(release, workflow, work, services=None):
    """A folder, the options that give the same site as templates, and the parameter of each word."""
    values, owners = hidden_values(release)
    command = {"template": "podman login -u robot -p WORD", "params": {"WORD": {"get_param": "OwnLogin"}}}
    task = {"name": FAILING, "when": "step|int == 5", "shell": {"str_replace": command}}
    given = ("ServiceData", "ServiceNetMap", "DefaultPasswords", "RoleParameters", "EndpointMap")
    own = {
        "heat_template_version": "queens",
        "parameters": {
            **{name: {"type": "json", "default": {}} for name in given},
            "RoleName": {"type": "string", "default": ""},
            "OwnLogin": {"type": "string", "hidden": True},
        },
        "outputs": {"role_data": {"value": {"service_name": "own", "update_tasks": [task]}}},
    }
    layouts.write(work / "own.yaml", own)
    lists = {"ComputeServices": ["OS::TripleO::Services::Own", "OS::TripleO::Services::NovaCompute"]}
    if services:
        known = (it for it in services if it != "Podman" or release not in ("queens", "rocky"))
        lists["ControllerServices"] = [f"OS::TripleO::Services::{it}" for it in known]
    environment = {
        "resource_registry": {"OS::TripleO::Services::Own": str(work / "own.yaml")},
        # Rocky's login task fails on any map, which it takes for JSON text.
        "parameter_defaults": {**values, **lists, "ContainerImageRegistryLogin": release != "rocky"},
    }
    layouts.write(work / "words.yaml", environment)
    stock = [releases.CORPUS / release / "tree/environments" / name for name in _ENVIRONMENTS]
    # Rocky's template for Octavia has a condition among its parameters, and so cannot be evaluated.
    stock = [path for path in stock if (release, path.stem) != ("rocky", "octavia")]
    more = [*(str(path) for path in stock if path.exists()), str(work / "words.yaml")]
    folder = folder_traces.build(release, workflow, work / "folder", more_environments=more)
    options = [*releases.arguments(release), *(word for path in more for word in ("-e", path))]
    return folder, [*options, "--role", "Controller", "--role", "Compute"], owners


def leaks(owners, texts):
    """The parameters whose words are in ``texts``, by the name of the text."""
    found = {name: sorted({owners[word] for word in owners if word in text}) for name, text in texts.items()}
    return {name: parameters for name, parameters in found.items() if parameters}
