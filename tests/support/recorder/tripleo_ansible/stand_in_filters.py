"""The one filter of tripleo-ansible that a folder's own tasks use."""


def values_under(data, key):
    nested = [found for item in data.values() if isinstance(item, dict) for found in values_under(item, key)]
    return [data[key], *nested] if key in data else nested


class FilterModule:
    def filters(self):
        return {"recursive_get_key_from_dict": values_under}
