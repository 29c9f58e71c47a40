"""The program through which `downloads` reaches the Hugging Face hub.

hub_client.py list REPOSITORY
hub_client.py download REPOSITORY FOLDER FILE...
"""

import sys

import huggingface_hub


def main(command: str, repository: str, folder: str = "", *files: str) -> None:
    if command == "list":
        print(*huggingface_hub.list_repo_files(repository), sep="\n")
    for name in files:
        huggingface_hub.hf_hub_download(repository, name, local_dir=folder)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except Exception as error:  # the client and its HTTP library share no base class
        print(type(error).__name__)  # its message may hold a mirror's password
        sys.exit(1)
