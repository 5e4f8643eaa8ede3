import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from labeller import LabellerError
from labeller.project.project import Project
from labeller.store.database import Database
from labeller.store.tables import REVISION, metadata
from tests.support.data import sql


def test_the_migrations_give_the_tables_that_the_code_expects(tmp_path):
    with Database(tmp_path / "new.db", create=True).read() as tx:
        context = MigrationContext.configure(tx)
        assert compare_metadata(context, metadata) == []
        assert context.get_current_revision() == REVISION


def test_writes_are_logged_ahead_and_fully_synced(tmp_path):
    with Database(tmp_path / "new.db", create=True).write() as tx:
        names = ("journal_mode", "synchronous", "foreign_keys")
        assert [tx.exec_driver_sql(f"pragma {name}").scalar() for name in names] == ["wal", 2, 1]


def test_a_newer_database_is_left_alone(project):
    sql(project, "update alembic_version set version_num = 'future'")
    with pytest.raises(LabellerError, match="newer Labeller"):
        Project.open("coded")
    assert sql(project, "select * from alembic_version") == [("future",)]


def test_a_damaged_project_hides_no_other(project, coded):
    broken = Project.create("broken", "mnist", data_dir=coded)
    broken.close()
    (broken.folder / "project.db").write_text("no database " * 99)
    found, [problem] = Project.all()
    assert [each.name for each in found] == ["coded"]
    assert "not a database" in str(problem)
