from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("gait", "0011_task_paths")]

    operations = [
        migrations.RenameField(model_name="recording", old_name="met_request", new_name="fulfilled_request"),
        migrations.AlterField(model_name="trainedmodel", name="taught_on", field=models.ManyToManyField(db_table="gait_trainedmodel_taught_on", related_name="+", to="gait.recording")),
        migrations.RenameField(model_name="trainedmodel", old_name="taught_on", new_name="training_recordings"),
    ]
