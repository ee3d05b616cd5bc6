from crg_ci.cli.main import run

if __name__ == "__main__":
    run()
